"""When and where a verb's event took place, and for how much."""

from kgplatform.corpus.records import Circumstances
from kgplatform.models.corpus.arguments import Arguments
from kgplatform.models.corpus.grammar import obliques
from kgplatform.models.corpus.words import Word


def circumstances_of(verb: Word, object_: Word, arguments: Arguments) -> Circumstances:
    """A parser often hangs them on the object. A name needs no date or price to identify it, so there they count."""
    found = obliques(verb) + (obliques(object_) if object_.is_name and object_.dep == "dobj" else [])
    found = [oblique for oblique in found if oblique.object is not object_ and not oblique.object.child("conj")]
    times = [*verb.all("npadvmod", "advmod"), *(o.object for o in found if o.text in ("in", "on", "during"))]
    date = next((word.date for word in times if word.date and word is not object_), None)
    places = (o.object for o in found if o.text in ("in", "at") and o.object.is_name)
    place = next((name for word in places if (name := word.referent) and name.type in ("location", "building")), None)
    price = next((arguments.of(o.object) for o in found if o.text == "for" and is_money(o.object)), None)
    time, iso = date or (None, None)
    return Circumstances(time, iso, place.text if place else None, price.text if price else None)


def is_money(word: Word) -> bool:
    return word.label == "MONEY" or (
        word.lemma in ("dlr", "dlrs", "dollar", "euro", "pound") and bool(word.child("nummod"))
    )

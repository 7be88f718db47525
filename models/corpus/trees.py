"""The trees of single texts, for whoever needs the same ones again."""

from functools import lru_cache

from kgplatform.language.lexicon import Lexicon
from kgplatform.models.corpus.naming import Names
from kgplatform.models.corpus.parser import Parser
from kgplatform.models.corpus.repairs import repair
from kgplatform.models.corpus.words import Parse
from kgplatform.models.pretrained import exclusive


class Trees:
    def __init__(self, pipeline: str, lexicon: Lexicon) -> None:
        self._parser, self.lexicon = Parser(pipeline, lexicon), lexicon
        self.of = lru_cache(maxsize=2048)(self._parse)

    @exclusive()
    def _parse(self, text: str) -> list[Parse]:
        [parses], names = self._parser.parse([(text, None)]), Names(self.lexicon)
        for parse in parses:
            repair(parse, self.lexicon)
            names.read(parse)
        return parses

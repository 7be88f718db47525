// Runs. `current` is true or absent, which is what lets a uniqueness constraint allow only one.

// name: open
MATCH (r:Run) WHERE r.current OR r.status = 'unfinished'
RETURN r.id AS id, r.kind AS kind, r.method AS method, r.settings AS settings, r.revision AS revision,
       r.parents AS parents, r.metrics AS metrics, r.status AS status, coalesce(r.current, false) AS current,
       coalesce(r.models, []) AS models, coalesce(r.in_use, false) AS in_use
ORDER BY coalesce(r.finished, r.started) DESC;

// name: begin
MERGE (r:Run {id: $id})
WITH r WHERE r.current IS NULL
SET r += $properties, r.revision = $revision, r.status = 'unfinished', r.metrics = '{}', r.started = datetime();

// name: retire
MATCH (new:Run {id: $id})
MATCH (old:Run {kind: new.kind, method: new.method}) WHERE old <> new
SET old.current = null, old.status = CASE old.status WHEN 'unfinished' THEN 'abandoned' ELSE old.status END;

// name: complete
MATCH (r:Run {id: $id})
SET r += $properties, r.current = true, r.status = 'complete', r.metrics = $metrics, r.revision = $revision,
    r.finished = datetime();

// name: use
MATCH (r:Run {kind: 'graphs'})
SET r.in_use = CASE WHEN r.current AND r.method = $method THEN true END;

// name: amending
MATCH (r:Run {id: $id}) SET r.amending = $amending;

// name: sweep_entailments
CYPHER replan=skip
MATCH (r:Run {kind: 'graphs'}) WHERE r.current IS NULL AND ($unfinished OR r.status <> 'unfinished')
MATCH ()-[e:ENTAILS {run: r.id}]->() USING INDEX SEEK e:ENTAILS(run)
CALL (e) { DELETE e } IN TRANSACTIONS OF 20000 ROWS;

// name: sweep_predictions
CYPHER replan=skip
MATCH (r:Run {kind: 'predict'}) WHERE r.current IS NULL AND ($unfinished OR r.status <> 'unfinished')
MATCH ()-[e:PREDICTED {run: r.id}]->() USING INDEX SEEK e:PREDICTED(run)
CALL (e) { DELETE e } IN TRANSACTIONS OF 20000 ROWS;

// name: unswept
MATCH (r:Run) WHERE r.current IS NULL AND r.status <> 'unfinished'
  AND (EXISTS { MATCH ()-[e:ENTAILS {run: r.id}]->() USING INDEX SEEK e:ENTAILS(run) }
       OR EXISTS { MATCH ()-[e:PREDICTED {run: r.id}]->() USING INDEX SEEK e:PREDICTED(run) })
RETURN collect(DISTINCT r.kind);

// name: counts
RETURN COUNT {
  MATCH (r:Run {current: true}) MATCH ()-[e:ENTAILS {run: r.id}]->() USING INDEX SEEK e:ENTAILS(run)
} AS entailments, COUNT {
  MATCH (r:Run {current: true}) MATCH ()-[e:PREDICTED {run: r.id}]->() USING INDEX SEEK e:PREDICTED(run)
} AS predictions;

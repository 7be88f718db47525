// Origins. A node says that one file held one document when it was last ingested. It names the document by id, with no
// edge, so that it can be written before the document is parsed, and outlives the document's replacement.

// name: of_documents
// Each stored document's digest, and its origins.
CYPHER replan=skip
UNWIND $ids AS id
MATCH (d:Document {id: id}) USING INDEX SEEK d:Document(id)
RETURN collect([id, d.digest, COLLECT {
  MATCH (o:Origin {document: id}) USING INDEX SEEK o:Origin(document) RETURN properties(o)
}]);

// name: within
// Those of a file, or of the files in a folder. A whole file that an earlier release stored has its path as its id.
CYPHER replan=skip
CALL () {
  MATCH (o:Origin) USING INDEX SEEK o:Origin(file) WHERE o.file = $path RETURN o
  UNION ALL
  MATCH (o:Origin) USING INDEX SEEK o:Origin(file) WHERE o.file STARTS WITH $folder RETURN o
}
RETURN properties(o) AS origin, EXISTS { MATCH (d:Document {id: o.document}) USING INDEX SEEK d:Document(id) } AS stored
UNION ALL
MATCH (d:Document) USING INDEX SEEK d:Document(id) WHERE d.id STARTS WITH $folder AND d.id ENDS WITH d.source
  AND NOT EXISTS { MATCH (o:Origin {document: d.id}) USING INDEX SEEK o:Origin(document) }
RETURN {document: d.id, file: d.id, in_folder: true} AS origin, true AS stored;

// name: delete
CYPHER replan=skip
UNWIND $rows AS row
MATCH (o:Origin {document: row.document}) USING INDEX SEEK o:Origin(document) WHERE o.file = row.file
DELETE o;

// name: create
CYPHER replan=skip
UNWIND $rows AS row
CREATE (o:Origin) SET o = row;

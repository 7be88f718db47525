"""All access to Neo4j, and the local server."""

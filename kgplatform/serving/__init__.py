"""The reading methods of `Platform`, over HTTP and as MCP tools."""

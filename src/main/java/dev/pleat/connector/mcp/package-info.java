/** The MCP client, and the tools of MCP servers. */
@NullMarked
package dev.pleat.connector.mcp;

import org.jspecify.annotations.NullMarked;

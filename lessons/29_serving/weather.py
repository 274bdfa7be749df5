"""A tiny MCP server. The service starts it, and talks to it over stdio."""

from mcp.server.mcpserver import MCPServer

server = MCPServer("weather", log_level="WARNING")
WEATHER = {"Lisbon": "24°C and sunny", "Oslo": "3°C and snowing"}


@server.tool()
def get_weather(city: str) -> str:
    """Today's weather in a city."""
    return f"It is {WEATHER.get(city, '18°C and cloudy')} in {city}."


if __name__ == "__main__":
    server.run()

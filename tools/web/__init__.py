"""Research on the web. Every request goes through `client.Web`."""

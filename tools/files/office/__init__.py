"""What office documents and workbooks share: their zip of XML parts, charts and number formats."""

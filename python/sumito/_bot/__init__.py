"""`sumito-bot`: plays Abalone on PlayStrategy with any engine of Sumito's protocol. See docs/playstrategy.md."""

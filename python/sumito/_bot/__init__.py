"""`sumito-bot`: plays Abalone on PlayStrategy with any engine of Sumito's protocol. docs/playstrategy.md is its manual."""

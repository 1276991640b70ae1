"""`sumito-bot`: plays Abalone on PlayStrategy with any engine of Sumito's protocol. docs/bot.md is its manual."""

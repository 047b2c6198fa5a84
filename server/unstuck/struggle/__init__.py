"""Who is stuck: error episodes, their expected fix time, and the rules that turn both into alerts."""

"""Where the rows come from: a generator, Auto MPG, the paper and a reader's file."""

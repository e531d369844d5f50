source: src

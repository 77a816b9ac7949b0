"""From tokens to a vocabulary and integer ids, encoded once.

A corpus is read in three stages, which `build` puts together:

1. `reader` turns the user's source into texts or token lists.
2. `streams` numbers their distinct raw words, and tokenises each raw word once.
3. `encoding` counts the tokens, and writes those of the vocabulary as a `Corpus` of word ids.

These terms are used throughout:

- A *key* is a distinct word, or an integer that stands for an item in a log of events.
- A *word id* is a key's position in the vocabulary.
- A *token offset* is a position in the corpus's array of word ids.
- *Cuts* are rising token offsets that divide the corpus: part i runs from cuts[i] to cuts[i + 1].
- A *line* is the stretch within which a window stays. Under --unit it may be a sentence or more.
- An *item* of a source is a file, a text in a file that has several, a row, or a user's string.
- A *document* is usually an item. A lone item is divided into documents: see `boundaries`.
- A *raw word* is a run of letters as it stands in the text, before the tokenizer has seen it.
- An *ending* is a negative code between raw words, for the end of a sentence, a line or an item.
"""

site_name: robustgram
use_directory_urls: false  # so that the site opens from a folder, though its search needs a server
theme:
  name: mkdocs
  highlightjs: false  # it would be loaded from another site
hooks:
  - tools/site_pages.py  # writes index.md and the reference
validation:
  anchors: warn
nav:
  - Home: index.md
  - Contents: contents.md
  - Start:
      - tutorial.md
      - concepts.md
      - glossary.md
      - Notebook: notebook.ipynb
  - Guides:
      - guides/your-texts.md
      - guides/workbench.md
      - guides/spelling.md
      - guides/frequency.md
      - guides/keywords.md
      - guides/collocates.md
      - guides/word-over-time.md
      - guides/changed-words.md
      - guides/groups.md
      - guides/several-columns.md
      - guides/axis.md
      - guides/scores.md
      - guides/senses.md
      - guides/passages.md
      - guides/search.md
      - guides/neighbours.md
      - guides/sharing.md
      - guides/small-language.md
      - guides/events.md
      - guides/gensim.md
  - Reference:
      - reference/commands.md
      - reference/questions.md
      - reference/frequency.md
      - reference/keywords.md
      - reference/collocates.md
      - reference/trace.md
      - reference/compare.md
      - reference/regress.md
      - reference/senses.md
      - reference/score.md
      - reference/search.md
      - reference/concordance.md
      - reference/stability.md
      - reference/axis.md
      - reference/corpus.md
      - reference/text-formats.md
      - reference/tables.md
      - reference/words.md
      - reference/studies.md
      - reference/page.md
      - reference/formats.md
      - reference/python.md
      - reference/embedders.md
      - reference/sequences.md
      - reference/scale.md
      - reference/gpu.md
      - reference/all-flags.md
      - reference/options.md
      - reference/all-functions.md
      - CHANGELOG.md
  - Methods:
      - methods/regression.md
      - methods/calibration.md
      - methods/counts.md
      - methods/scores.md
      - methods/spelling-variants.md
      - methods/training.md
      - methods/defaults.md
      - methods/benchmarks.md
      - methods/paper.md
      - methods/references.md
  - Development: development.md

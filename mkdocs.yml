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
  - Start:
      - concepts.md
      - tutorial.md
      - Notebook: notebook.ipynb
  - Guides:
      - guides/history.md
      - guides/social-science.md
      - guides/small-language.md
      - guides/events.md
      - gensim.md
  - Manual:
      - commands.md
      - corpora.md
      - studies.md
      - trust.md
      - senses.md
      - report.md
      - python.md
      - sequences.md
      - formats.md
      - scale.md
      - gpu.md
  - Reference:
      - reference/python.md
      - reference/commands.md
      - reference/options.md
      - CHANGELOG.md
  - Evidence:
      - methods.md
      - regression.md
      - calibration.md
      - defaults.md
      - benchmarks.md
      - paper.md
      - development.md

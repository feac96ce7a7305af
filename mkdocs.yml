# The manual as a searchable site: `pip install -e ".[docs]" && mkdocs serve`.
site_name: dnflearn

nav:
  - Home: index.md  # README.md, which .ci/site_hooks.py brings in
  - certified.md
  - Guides:
      - failures.md
      - models.md
      - shapley.md
      - circuits.md
      - testing.md
      - check-papers.md
      - levin.md
  - Look up:
      - learning.md
      - features.md
      - black-boxes.md
      - spectrum.md
      - exact.md
      - files.md
      - command-line.md
      - conventions.md
      - performance.md
  - The papers:
      - papers.md
      - figures.md
      - learners.md
      - results.md
      - claims.md
      - errata.md
  - How it works:
      - searches.md
      - certificates.md
      - verification.md
      - proofs.md
      - mutation.md
      - architecture.md
      - contributing.md  # CONTRIBUTING.md
  - Reference:
      - api.md
      - reference/exact.md
      - reference/figures.md
      - reference/learners.md
      - reference/convert.md
      - reference/plot.md
      - reference/proofs.md
  - changelog.md

theme:
  name: material
  font: false  # The reader's own fonts, so that no page calls another host.
  features: [content.code.copy, navigation.footer, search.highlight, toc.follow]

extra_css: [site.css]
hooks: [.ci/site_hooks.py]

validation:
  anchors: warn
  unrecognized_links: warn

markdown_extensions:
  - pymdownx.escapeall  # As on GitHub, where a backslash escapes any punctuation.
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}  # As on GitHub.

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [reference, proofs_check]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: {warn_missing_types: false}
            extensions: [.ci/site_hooks.py:LazyNames, .ci/site_hooks.py:FullDocstrings]
            heading_level: 2
            inherited_members: [at, coefficients, every_draw, plan, predict, text]
            merge_init_into_class: true
            separate_signature: true
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            # Private names, and the methods by which the library's own parts talk to each other.
            filters:
              - "!^_"
              - "!^(admit|batch|by_output|checked|closing_lines|counted_by|description|evaluate)$"
              - "!^(evaluate_sliced|facts_from|fields)$"
              - "!^(from_boxes|from_fields|headline|lines|mentioned|renumbered|scored|term_lines|wired)$"

site_name: netportrait
strict: true
site_dir: target/site
hooks: [docs/hooks.py]
exclude_docs: hooks.py
validation:
  anchors: warn
  omitted_files: warn

theme:
  name: readthedocs
  highlightjs: false

markdown_extensions:
  - pymdownx.superfences

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [python]
          options:
            docstring_style: numpy
            docstring_section_style: list
            filters: ["!^_"]
            members_order: source
            merge_init_into_class: true
            show_root_heading: true
            show_root_full_path: false
            show_source: false

nav:
  - Home: index.md
  - Using it:
      - guide.md
      - studies.md
      - time-series.md
      - large-graphs.md
      - formats.md
      - command-line.md
      - plots.md
      - migrating.md
  - Methods:
      - portraits.md
      - measures.md
      - ensembles.md
      - null-models.md
      - reproductions.md
  - Reference:
      - reference.md
      - api.md
      - changelog.md
  - Inside:
      - performance.md
      - architecture.md
      - kernels.md

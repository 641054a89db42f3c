title: Epipole
author: The Epipole authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns:
  [".*", "**.ipynb_checkpoints", _build, autograder, build, demo, dist, epipole, solutions, tests]

execute:
  execute_notebooks: cache
  timeout: 900
  raise_on_error: true
  show_tb: true
  stderr_output: error

parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath]

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    autograder.authoring.book: .  # also lets autodoc import lib/
  config:
    # Jupyter Book's own list has sphinx_thebe, which loads a script from another host.
    extensions:
      - sphinx_togglebutton
      - sphinx_copybutton
      - myst_nb
      - jupyter_book
      - sphinx_comments
      - sphinx_external_toc
      - sphinx_design
      - sphinx_book_theme
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinxcontrib.bibtex
      - autograder.authoring.book
    autodoc_member_order: bysource
    autodoc_typehints: none  # the docstrings give shapes, which say more
    napoleon_custom_sections: [Returns]  # plain text: what precedes a colon there is no type
    add_module_names: false
    default_role: code
    bibtex_default_style: plain
    myst_heading_anchors: 2
    nb_merge_streams: true
    html_static_path: [book/static]
    html_css_files: [epipole.css]
    html_use_index: false  # the book has its own
    html_domain_indices: false
    html_favicon: book/static/favicon.svg
    html_theme_options:
      search_bar_text: Search the book
      home_page_in_toc: true
      use_download_button: false
      navbar_persistent: []  # else the theme shows a second search box

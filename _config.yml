title: Linear Neural Networks
author: The lnnlib contributors
logo: book/_static/logo.svg

# The book's root is the repository's, so everything else has to be kept out.
only_build_toc_files: true
exclude_patterns: [".*", ".*/**", _build, docs, node_modules, tests]

repository:
  url: ""  # When empty, it comes from GitHub Actions or from the remote named origin.
  branch: main

launch_buttons:
  binderhub_url: https://mybinder.org
  colab_url: https://colab.research.google.com
  notebook_interface: jupyterlab

html:
  baseurl: ""  # When empty, it is the repository's address on GitHub Pages.
  favicon: book/_static/favicon.svg

execute:
  run_in_temp: true  # An empty folder, as a downloaded chapter will have.
  stderr_output: warn
  timeout: 300

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

latex:
  use_jupyterbook_latex: false

sphinx:
  local_extensions:
    tools.site: .
  recursive_update: true
  config:
    # Replaces Jupyter Book's list, to leave out thebe, whose scripts throw on every page.
    extensions:
      - myst_nb
      - jupyter_book
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
      - tools.site

    language: en
    myst_heading_anchors: 3
    myst_ref_domains: [std]  # Or the label "features" would also mean a method of that name.

    nb_execution_mode: inline
    nb_execution_raise_on_error: true
    nb_eval_name_regex: ".*"
    nb_merge_streams: true
    nb_mime_priority_overrides:
      - ["*", application/vnd.jupyter.widget-view+json, null]

    bibtex_bibfiles: [book/references.bib]
    bibtex_default_style: plain
    bibtex_reference_style: author_year

    default_role: literal
    autodoc_member_order: bysource
    autodoc_typehints: none
    napoleon_numpy_docstring: false
    napoleon_use_ivar: true

    html_context:
      default_mode: auto
      description: >-
        An interactive book on why a linear neural network trains worse than the line it is
        equal to. Every experiment reruns in your browser.
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files:
      - [explorers/main.mjs, {type: module}]
    html_domain_indices: false
    html_show_copyright: false
    html_theme_options:
      back_to_top_button: false  # It would cover an explorer's status.
      footer_content_items: [author.html]
      logo: {text: Linear Neural Networks}
      navbar_persistent: []  # A second search bar, which also breaks the phone menu.
      use_fullscreen_button: false

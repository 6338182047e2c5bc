format: jb-book
root: book/toy.ipynb
chapters:
  - file: book/bibliography.md

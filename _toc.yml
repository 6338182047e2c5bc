format: jb-book
root: book/index.ipynb
parts:
  - caption: The paper
    chapters:
      - file: book/1-neuron.ipynb
      - file: book/2-gradients.ipynb
      - file: book/3-experiment.ipynb
  - caption: Beyond the paper
    chapters:
      - file: book/4-stuck-or-slow.ipynb
      - file: book/5-cures.ipynb
      - file: book/6-verdict.ipynb
      - file: book/7-your-data.ipynb
  - caption: Beyond the verdict
    chapters:
      - file: book/8-really-stuck.ipynb
      - file: book/9-plateau-helps.ipynb
  - caption: Reference
    chapters:
      - file: book/teachers
      - file: book/notation
      - file: book/api
      - file: book/bibliography

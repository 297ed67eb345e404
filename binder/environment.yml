name: etu-lab
channels:
  - conda-forge
dependencies:
  - python=3.12  # repo2docker cannot read ">=", and would fall back on a Python too old
  - pip
  - ipywidgets>=8.1.5
  - jinja2>=3.1.4
  - jupyter_core>=5.7
  - jupyterlab>=4.4
  - jupytext>=1.17
  - latex2mathml>=3.77
  - markdown-it-py>=3.0
  - matplotlib-base>=3.9
  - mdit-py-plugins>=0.4.2
  - nbclient>=0.10
  - numpy>=2.1
  - openpyxl>=3.1.5
  - pandas>=2.2.2
  - pillow>=10.4
  - pygments>=2.18
  - scikit-learn>=1.6
  - scipy>=1.15
  - seaborn-base>=0.13.2
  - tqdm>=4.66

# The packages that the full prompt names if they are installed, as `module: package`.
# Generated code can import any other installed package too, but the model is not told of it.

# In requirements.txt.
pandas: pandas
numpy: numpy
scipy: scipy
sympy: sympy
networkx: networkx
matplotlib: matplotlib
PIL: Pillow
openpyxl: openpyxl
lxml: lxml
bs4: beautifulsoup4
pypdfium2: pypdfium2
pptx: python-pptx
av: av

# In the extra `science`.
Bio: biopython
chess: chess

# Others that users often have.
astropy: astropy
docx: python-docx
geopandas: geopandas
pdfplumber: pdfplumber
pint: pint
pypdf: pypdf
rdkit: rdkit
shapely: shapely
skimage: scikit-image
sklearn: scikit-learn
statsmodels: statsmodels

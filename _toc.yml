format: jb-book
root: book/welcome
parts:
  - caption: Getting started
    chapters:
      - file: book/setup
      - file: book/students
      - file: book/conventions
      - file: book/primer
      - file: book/paths
  - caption: I. Data
    numbered: 1
    chapters:
      - file: notebooks/images
      - file: notebooks/normalization
      - file: notebooks/pca
  - caption: II. Learning
    numbered: 1
    chapters:
      - file: notebooks/knn
      - file: notebooks/clustering
      - file: notebooks/svm
      - file: notebooks/networks
      - file: notebooks/optimization
      - file: notebooks/regularization
      - file: notebooks/convnets
      - file: notebooks/resnets
      - file: notebooks/transformers
  - caption: III. Features
    numbered: 1
    chapters:
      - file: notebooks/filtering
      - file: notebooks/corners
      - file: notebooks/sift
      - file: notebooks/panorama
  - caption: IV. Detection and segmentation
    numbered: 1
    chapters:
      - file: notebooks/boxes
      - file: notebooks/hog
      - file: notebooks/viola_jones
      - file: notebooks/rcnn
      - file: notebooks/single_shot
      - file: notebooks/segmentation
  - caption: V. Geometry
    numbered: 1
    chapters:
      - file: notebooks/cameras
      - file: notebooks/stereo
      - file: notebooks/epipolar
  - caption: VI. Motion
    numbered: 1
    chapters:
      - file: notebooks/flow
      - file: notebooks/estimation
      - file: notebooks/tracking
  - caption: Teaching
    chapters:
      - file: book/instructors
      - file: book/assignments
      - file: book/platforms
      - file: book/grading
      - file: book/timings
      - file: book/contributing
  - caption: Reference
    chapters:
      - file: book/reference
        sections:
          - glob: book/reference/*
      - file: book/glossary
      - file: book/data
      - file: book/bibliography
      - file: book/index

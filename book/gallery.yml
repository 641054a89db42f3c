# The gallery on the welcome page and in the README; `python scripts/make_gallery.py` cuts its pictures.
# Show only data whose terms are clear (see data.md), and credit it under both galleries.
#   cell:  some code that only the figure's cell holds
#   crop:  left, top, right and bottom, as fractions of the figure
#   frame: which frame of an animation

pca:
  title: Principal components
  alt: Principal components of photographs of clothes, in red and blue.
  cell: image_grid(components[shown - 1]
  crop: [0.003, 0.0, 0.503, 1.0]
clustering:
  title: k-means
  alt: A cup of coffee in six colours.
  cell: figures.palettes(results)
  crop: [0.342, 0.115, 0.66, 0.77]
resnets:
  title: Grad-CAM
  alt: A cat beside a cup. A heat map lights up the cat's eyes and whiskers.
  cell: figures.evidence(backgrounds, list(cams
  crop: [0.014, 0.057, 0.5, 0.48]
sift:
  title: SIFT
  alt: An astronaut, with a circle at each keypoint.
  cell: show_keypoints(astronaut, keypoints)
  crop: [0.02, 0.02, 0.98, 0.62]
panorama:
  title: Panoramas
  alt: Four views of a pavilion above a lake, joined into one.
  cell: '["pasted", "feathered"]'
  crop: [0.02, 0.53, 0.98, 0.985]
rcnn:
  title: Faster R-CNN
  alt: A composed scene, with labelled boxes around a bag and a T-shirt.
  cell: figures.detections(test.images[:6], test.boxes[:6], found[:6]
  crop: [0.014, 0.478, 0.326, 0.897]
cameras:
  title: Cameras
  alt: A wire model of a house, in perspective from above.
  cell: figures.pictures(views)
  crop: [0.71, 0.2, 0.98, 0.76]
tracking:
  title: Tracking
  alt: A composed video, in which each moving garment has a numbered box and a trail.
  cell: figures.play_stages(video.frames, detections, tracks)
  crop: [0.505, 0.0, 0.98, 1.0]
  frame: 20

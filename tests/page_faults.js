// What a reader would find wrong with the open page, at its present width, in both themes.
() => {
  const article = document.querySelector("article");
  const all = (selector) => [...article.querySelectorAll(selector)];
  const faults = new Set();
  const report = (fault, what) => faults.add(`${fault}: ${what.trim().slice(0, 70)}`);

  const pen = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
  const luminances = new Map();
  // The luminance of CSS colours that are laid one over another, the first on top.
  const luminance = (layers) => {
    const key = layers.join();
    if (!luminances.has(key)) {
      for (pen.fillStyle of ["white", ...layers.toReversed()]) pen.fillRect(0, 0, 1, 1);
      const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) =>
        byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
      );
      luminances.set(key, 0.2126 * r + 0.7152 * g + 0.0722 * b);
    }
    return luminances.get(key);
  };
  const backdrops = new Map();
  const backdrop = (element) => {
    if (element && !backdrops.has(element)) {
      const own = getComputedStyle(element).backgroundColor;
      backdrops.set(element, [own, ...backdrop(element.parentElement)]);
    }
    return backdrops.get(element) ?? [];
  };
  const isSeeThrough = (image) => {
    pen.clearRect(0, 0, 32, 32);
    pen.drawImage(image, 0, 0, 32, 32);
    return pen.getImageData(0, 0, 32, 32).data.some((byte, at) => at % 4 === 3 && byte < 128);
  };

  const texts = [];
  for (const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { data, parentElement } = walker.currentNode;
    if (data.trim() && !parentElement.closest(".math, .headerlink, style, script, title")) {
      texts.push([data, parentElement]);
    }
  }

  // MathJax shows a command that it does not know as red text.
  for (const wrong of all("mjx-merror, mjx-math [style*='color: red']")) {
    report("unrendered formula", wrong.closest("mjx-container").textContent);
  }
  for (const [text, parent] of texts) {
    if (/\$|\\[a-z]{2,}|\B\*\*\w|:::|\{(ref|doc)\}/.test(text) && !parent.closest("pre, code, dt")) {
      report("unrendered markup", text);
    }
  }
  for (const output of all(".cell_output .output")) {
    if (output.matches(".stderr, .traceback") || /Warning:/.test(output.textContent)) {
      report("warning in an output", output.textContent);
    }
  }

  for (const image of all("img")) {
    const name = image.alt || image.src;
    if (!image.alt.trim() || /\.(png|gif|jpg|svg)$/.test(image.alt)) report("no alt text", name);
    if (!image.naturalWidth) report("broken image", name);
    const scale = image.width / image.naturalWidth;
    if (Math.abs(image.height - scale * image.naturalHeight) > 2) report("stretched figure", name);
    // Figures are drawn with type of 14 pixels. A phone must shrink them, and offer the full size.
    const leadsOn = image.closest("a") && (innerWidth < 600 || image.closest(".gallery"));
    if (image.naturalWidth < 200 || (scale < 0.7 && !leadsOn)) report("figure too small", name);
  }
  for (const label of all("svg.chart text")) {
    const [box, frame] = [label, label.ownerSVGElement].map((e) => e.getBoundingClientRect());
    const size = parseFloat(getComputedStyle(label).fontSize) * label.getScreenCTM().a;
    if (size < 11 || box.right > frame.right) report("label too small or cut", label.textContent);
  }

  // A wide table, formula or output may scroll in its own box. The page may not, nor may a paragraph.
  for (let box = article; box; box = box.parentElement) {
    if (box.scrollWidth > box.clientWidth + 1) report("sideways scroll", box.tagName);
  }
  for (const box of all("p, li, dd, dt, .admonition")) {
    if (box.clientWidth && box.scrollWidth > box.clientWidth + 8) report("too wide", box.textContent);
  }

  for (const theme of ["dark", "light"]) {
    document.documentElement.dataset.theme = theme;
    document.getAnimations().forEach((animation) => animation.cancel());
    backdrops.clear();
    for (const [text, parent] of texts) {
      const style = getComputedStyle(parent);
      const ink = parent instanceof SVGElement ? style.fill : style.color;
      const [front, back] = [[ink, ...backdrop(parent)], backdrop(parent)].map(luminance);
      const contrast = (Math.max(front, back) + 0.05) / (Math.min(front, back) + 0.05);
      if (contrast < 3) report(`faint text in the ${theme} theme`, text);
    }
    for (const image of all("img")) {
      if (image.naturalWidth && luminance(backdrop(image)) < 0.5 && isSeeThrough(image)) {
        report("dark on dark", image.alt);
      }
    }
  }
  return [...faults];
}

// The console's own addresses: segments after the #, each of them percent-encoded.

export function href(...segments) {
  return `#${segments.map(encodeURIComponent).join("/")}`;
}

/** Opens a page, or draws it again if it is the current one. */
export function go(...segments) {
  if (location.hash === href(...segments)) {
    redraw();
  } else {
    location.hash = href(...segments);
  }
}

export function redraw() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function currentSegments() {
  const segments = location.hash.slice(1).split("/").filter(Boolean);
  try {
    return segments.map(decodeURIComponent);
  } catch {
    return segments;
  }
}

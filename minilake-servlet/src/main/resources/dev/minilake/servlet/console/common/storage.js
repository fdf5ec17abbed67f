// What the browser remembers. Keys start with the console's path, since one origin may serve several lakes.

function store(area) {
  const key = (name) => `minilake:${location.pathname.replace(/index\.html$/, "")}:${name}`;
  return {
    get(name, fallback) {
      try {
        return JSON.parse(window[area].getItem(key(name))) ?? fallback;
      } catch {
        return fallback;
      }
    },
    set(name, value) {
      try {
        window[area].setItem(key(name), JSON.stringify(value));
      } catch {
        // Storage is full or switched off. The console works without it.
      }
    },
  };
}

export const remembered = store("localStorage");
export const rememberedByTab = store("sessionStorage");

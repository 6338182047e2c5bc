// Bring each explorer to life when it comes near the screen.

const nearby = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearby.unobserve(target);
      import("./explorer.mjs").then(({ Explorer }) => new Explorer(target));
    }
  },
  { rootMargin: "400px" },
);

for (const element of document.querySelectorAll("[data-explorer]")) nearby.observe(element);

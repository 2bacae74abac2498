/** Runs in the page. Lists controls and labels that are cut off where nothing scrolls, and labels that overlap. */
export function layoutFaults(): string[] {
  const SLACK = 2;
  const boxOf = (element: Element) => element.getBoundingClientRect();
  const nameOf = (element: Element) => element.ariaLabel ?? element.textContent!.trim().slice(0, 40);
  const visible = (selector: string, root: ParentNode = document) =>
    [...root.querySelectorAll(selector)].filter(
      (element) =>
        element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
        boxOf(element).width > 0,
    );

  function isCut(element: Element) {
    const box = boxOf(element);
    for (let parent = element.parentElement; parent; parent = parent.parentElement) {
      const { overflow } = getComputedStyle(parent);
      if (overflow.includes('auto')) return false;
      const { left, right, top, bottom } = boxOf(parent);
      const beyond = Math.max(left - box.left, box.right - right, top - box.top, box.bottom - bottom);
      if (overflow !== 'visible' && beyond > SLACK) return true;
    }
    return false;
  }

  /** A text's box is taller than its letters, by about a third. */
  function overlap(a: DOMRect, b: DOMRect) {
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return across > SLACK && down > Math.min(a.height, b.height) / 3;
  }

  const faults = visible('button, select, input, [data-metric], svg text')
    .filter(isCut)
    .map((element) => `cut off: ${nameOf(element)}`);
  for (const picture of visible('svg')) {
    const labels = visible('text', picture).map((label) => ({ name: nameOf(label), box: boxOf(label) }));
    labels.forEach((label, at) => {
      const other = labels.slice(0, at).find(({ box }) => overlap(box, label.box));
      if (other) faults.push(`overlapping: ${other.name} and ${label.name}`);
    });
  }
  return faults;
}

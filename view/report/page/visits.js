// Back and Forward within the page.

/**
 * Each of the `views` has a `state` that it never changes in place, and a change() that takes one.
 * The browser's history holds only keys, since browsers limit how often a page may write to it.
 */
class Visits {
  constructor() {
    this.views = [];
    this.snapshots = new Map();
    this.current = Math.random(); // unlike any key from before a reload
    history.replaceState(this.current, "");
    addEventListener("popstate", ({ state }) => this.arriveAt(state));
  }

  leave() {
    const focused = document.activeElement;
    const states = this.views.map((view) => view.state);
    this.snapshots.set(this.current, {
      states,
      top: scrollY,
      focused,
      part: focused.closest("section"),
    });
  }

  /** Call before a change that Back should undo. */
  add(url) {
    this.leave();
    history.scrollRestoration = "manual";
    this.current = Math.random();
    history.pushState(this.current, "", url);
  }

  arriveAt(key) {
    this.leave();
    this.current = key;
    const snapshot = this.snapshots.get(key);
    if (!snapshot) return;
    for (const [index, view] of this.views.entries()) view.change(snapshot.states[index]);
    // What had the focus may have been drawn anew.
    const { focused, part, top } = snapshot;
    (focused.isConnected ? focused : part.querySelector(".canvas, .opens"))?.focus();
    scrollTo({ top });
  }

  /** Make a link within the page a visit too. */
  follow(event) {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    this.add(link.hash);
    document.querySelector(link.hash).scrollIntoView();
  }
}

// Calls of a worker's functions, as promises.

/** The page's end. */
export class Remote {
  #worker;
  #waiting = new Map();
  #count = 0;
  /** Hears what the worker `tell`s during a call. */
  onNews = null;

  constructor(url) {
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.onmessage = ({ data: { id, value, error, news } }) => {
      if (news) return this.onNews?.(news);
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (error) call?.reject(new Error(error));
      else call?.resolve(value);
    };
    this.#worker.onerror = (event) => {
      for (const call of this.#waiting.values())
        call.reject(new Error(event.message ?? `${url} did not start`));
    };
  }

  call(name, ...values) {
    const id = ++this.#count;
    this.#worker.postMessage({ id, name, values });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  end() {
    this.#worker.terminate();
  }
}

export function tell(news) {
  postMessage({ news });
}

/** The worker's end. */
export function offer(functions) {
  self.onmessage = async ({ data: { id, name, values } }) => {
    try {
      postMessage({ id, value: await functions[name](...values) });
    } catch (error) {
      postMessage({ id, error: String(error?.message ?? error) });
    }
  };
}

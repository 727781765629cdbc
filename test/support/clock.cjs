const RealDate = Date;

/** Makes `Date` run on from `now`, in milliseconds. Without one, it tells the real time again. */
function setClock(now) {
  const offset = now - RealDate.now();
  const shifted = () => RealDate.now() + offset;
  globalThis.Date =
    now === undefined
      ? RealDate
      : new Proxy(RealDate, {
          construct: (target, args) => new target(...(args.length ? args : [shifted()])),
          get: (target, name) => (name === "now" ? shifted : target[name]),
        });
}

// A real process loads this file with `--require`.
if (process.env.TEST_CLOCK) setClock(Number(process.env.TEST_CLOCK));

module.exports = { setClock };

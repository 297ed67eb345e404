// A JupyterLab extension for the things that must work before any widget has woken. It needs no build.
(() => {
  // The notebook in front, if it uses our explorers. Any other is left as JupyterLab has it.
  function lesson(app) {
    const notebook = app.shell.currentWidget?.content;
    const cells = notebook?.model?.sharedModel?.cells ?? [];
    return cells.some((cell) => cell.getSource().includes("etu_lab.teaching")) ? notebook : null;
  }

  // The cell at the top of each notebook's window. It is noted just before Run All, which first clears every output.
  const places = new WeakMap();

  function notePlace(notebook) {
    const { top } = notebook.outerNode.getBoundingClientRect();
    const edge = top + Math.min(100, notebook.outerNode.scrollTop); // at the very top, even a short first cell counts
    places.set(notebook, notebook.widgets.find(({ node }) => node.getBoundingClientRect().bottom > edge));
  }

  // Run All has just asked to scroll to the last cell, past every answer. A later request takes its place.
  function keepPlace(notebook) {
    notebook.activeCellIndex = Math.max(0, notebook.widgets.indexOf(places.get(notebook)));
    notebook.scrollToItem(notebook.activeCellIndex, "start", 0).catch(() => {});
  }

  // With no kernel, JupyterLab starts one for the first cell, and meanwhile clears the others without running them.
  async function reviveKernel(app, session) {
    if (!session.hasNoKernel) await session.ready;
    await app.serviceManager.sessions.refreshRunning(); // a tab that slept may not know that its kernel was stopped
    const kernel = session.session?.kernel;
    if (!kernel || kernel.isDisposed || kernel.status === "dead") {
      if (session.session) await session.shutdown();
      await session.startKernel();
    } else if (kernel.connectionStatus === "disconnected") await kernel.reconnect();
  }

  // JupyterLab announces a command only once it has begun, so the kernel is seen to on the way in.
  function wakeBeforeRunning(app) {
    const execute = app.commands.execute.bind(app.commands);
    app.commands.execute = (id, args) => {
      if (!/^notebook:run-all-(cells|above|below)$/.test(id) || !lesson(app)) return execute(id, args);
      const panel = app.shell.currentWidget;
      const run = () => {
        notePlace(panel.content);
        return execute(id, { widgetId: panel.id, ...args });
      };
      return reviveKernel(app, panel.sessionContext).then(run, run); // after a failure, JupyterLab says what is wrong
    };
  }

  // `etu-lab open` has something to say if the learner's notebooks are older than the course.
  function showNotice(app) {
    const { etuLabNotice: message } = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
    if (message) app.restored.then(() => app.commands.execute("apputils:notify", { message, type: "info", options: { autoClose: false } }));
  }

  // A built notebook puts the answer's picture after the answer's fold, where GitHub can show it. Here it is part of the fold.
  const STILLS = `
    .jp-OutputArea .etu-pause,
    .jp-OutputArea-child:has(.etu-answer > details:not([open])) + .jp-OutputArea-child { display: none; }`;

  function activate(app, deck) {
    document.head.append(Object.assign(document.createElement("style"), { textContent: STILLS }));
    wakeBeforeRunning(app);
    showNotice(app);
    app.commands.commandExecuted.connect((_, { id }) => {
      if (id === "notebook:run-all-cells" && lesson(app)) keepPlace(lesson(app));
    });
    deck.activate(() => lesson(app));
  }

  // The form in which JupyterLab loads a prebuilt extension: a module federation container.
  const deckAddress = new URL("deck.js", document.currentScript.src);
  async function get() {
    const deck = await import(deckAddress);
    const plugin = { id: "etu-lab:plugin", autoStart: true, activate: (app) => activate(app, deck) };
    return () => ({ __esModule: true, default: plugin });
  }
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB["etu-lab"] = { init() {}, get };
})();

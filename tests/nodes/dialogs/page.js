// Gives the check one function, which opens a dialog in KNIME's own renderer.
import { JsonFormsDialog, defaultRenderers } from "@knime/jsonforms";
import "@knime/jsonforms/styles";
import "@knime/kds-styles/kds-variables.css";
import "@knime/styles/css/index.css";
import { consola } from "consola";
import { createApp, h } from "vue";

globalThis.consola = consola; // KNIME's components log through this global
let app;

globalThis.openDialog = ({ data, schema, ui_schema: uischema }) => {
  app?.unmount();
  globalThis.settings = data;
  const onChange = (change) => (globalThis.settings = change.data ?? globalThis.settings);
  const renderers = defaultRenderers;
  app = createApp(() => h(JsonFormsDialog, { data, schema, uischema, renderers, onChange }));
  app.config.errorHandler = reportError;
  app.mount("#dialog");
};

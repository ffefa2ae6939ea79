@import gg.jte.Content
@param String title
@param Content content
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "attributesToSettle": [], "historyEnabled": false, "ignoreTitle": true, "timeout": 10000}'>
  <title>${title} · Nthpool</title>
  <link rel="icon" href="/console/assets/logo.svg" type="image/svg+xml">
  <link rel="stylesheet" href="/console/assets/uplot/dist/uPlot.min.css">
  <link rel="stylesheet" href="/console/assets/frame.css">
  <link rel="stylesheet" href="/console/assets/content.css">
  <link rel="stylesheet" href="/console/assets/forms.css">
  <script defer src="/console/assets/htmx.org/dist/htmx.min.js"></script>
  <script type="module" src="/console/assets/console.js"></script>
</head>
<body>
${content}
</body>
</html>

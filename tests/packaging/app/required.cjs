exports.required = require('@pipewatch/client');

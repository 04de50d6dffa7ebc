// An application that knows nothing of tests: its client is made on import, and never closed.
const { Redis } = require('ioredis');

const redis = new Redis(process.env.REDIS_URL);

exports.redis = redis;
exports.logIn = (user) => redis.set(`session:${user}`, Date.now(), 'EX', 3600);
exports.isLoggedIn = async (user) => (await redis.exists(`session:${user}`)) === 1;

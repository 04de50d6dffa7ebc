export { type Engine, type EngineOptions, startEngine } from './server/engine';

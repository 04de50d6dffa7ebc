export { FlashSale, flashSale } from './flash-sale';
export { SaleError, type SaleErrorCode } from './sale-error';
export type * from './types';

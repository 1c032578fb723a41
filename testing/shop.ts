import { sandbox } from './isolate';

export const shopFiles = {
  'src/price.ts': `export function price(item: string) {
  return item.length;
}

export function legacy() {
  return 0;
}
`,
  'src/cart.ts': `import { price } from './price';

export interface Payable {
  total(): number;
}

export class Cart implements Payable {
  total() {
    return price('tea');
  }
}
`,
  'src/server.ts': `import express from 'express';
import type { Payable } from './cart';
import { legacy, price } from './price';

export function checkout(order: Payable) {
  return order.total() + legacy();
}

export const prices = ['tea'].map(price);
const app = express();
app.post('/checkout', checkout);
`,
  'src/cart.test.ts': `import { Cart } from './cart';

test('adds up', () => new Cart().total());
`,
};

/** A small project in which a route leads through an interface to `price`, and a test reaches it too. */
export function shop(more: Record<string, string> = {}) {
  const project = sandbox.repository();
  project.commit('Open the shop', { ...shopFiles, ...more });
  return project;
}

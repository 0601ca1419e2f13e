// Usage: node stripe-charge.mjs URL TOKEN
// Makes one payment with the official Stripe client, and prints its id.
import http from "node:http";
import Stripe from "stripe";

const [base, token] = [new URL(process.argv[2]), process.argv[3]];

// The client has no setting for a base path, so its agent puts one in front.
class Prefixing extends http.Agent {
  addRequest(request, options) {
    request.path = base.pathname + request.path;
    super.addRequest(request, options);
  }
}

const stripe = new Stripe(token, { protocol: "http", host: base.hostname, port: base.port, httpAgent: new Prefixing() });
const intent = await stripe.paymentIntents.create({ amount: 1200, currency: "eur", metadata: { order: "A 1" } });
console.log(intent.id);

/** @import { Backend, Operator, PipelineOptions, Tensor } from './fragpool/index.js' */
/** @import { Model } from './model.js' */
/** @typedef {(tensor: Tensor) => Tensor} Keep Gives the tensor back, and disposes it later. */

/** A job on one picture's tensor: an operator, or two with a model between them. */
export class Work {
  /** @type {Operator[]} The last one's first output is the result. */
  operators = [];
  /** While the model has a frame, the picture's tensor must keep that frame. */
  isWaiting = false;
  #gpu;
  /** @type {Tensor[]} */
  #tensors = [];
  /** @type {{ model: Model, outputs: Tensor[] } | undefined} */
  #between;

  /**
   * @param {Backend} gpu
   * @param {(work: Work) => void} build
   */
  constructor(gpu, build) {
    this.#gpu = gpu;
    try {
      build(this);
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** @type {Keep} */
  keep = (tensor) => (this.#tensors.push(tensor), tensor);

  /**
   * Adds a pipeline of the calls that `make` makes.
   * @param {() => PipelineOptions} make
   */
  record(make) {
    const recorder = this.#gpu.record();
    try {
      const pipeline = recorder.finish(make());
      this.operators.push(pipeline);
      return pipeline;
    } finally {
      recorder.dispose();
    }
  }

  /**
   * @param {Model} model It takes the first operator's output.
   * @param {Tensor[]} outputs
   */
  useModel(model, outputs) {
    this.#between = { model, outputs };
  }

  get hasModel() {
    return !!this.#between;
  }

  get last() {
    return this.operators[this.operators.length - 1];
  }

  get result() {
    return /** @type {Tensor} */ (this.last.output);
  }

  /** Runs all but the last operator. Gives the model's time, or nothing if it was disposed meanwhile. */
  async infer() {
    if (!this.#between) return undefined;
    const { model, outputs } = this.#between;
    this.isWaiting = true;
    const input = /** @type {Tensor} */ (this.operators[0].run().output);
    const inference = await model.run(await this.#gpu.download(input));
    if (!this.isWaiting) return undefined;
    this.isWaiting = false;
    outputs.forEach((tensor, i) => this.#gpu.refill(tensor, inference.outputs[i]));
    return inference.time;
  }

  /** All the steps that are the library's. */
  run() {
    this.operators.forEach((it) => it.run());
  }

  dispose() {
    this.isWaiting = false;
    [...this.operators, ...this.#tensors].forEach((it) => it.dispose());
  }
}

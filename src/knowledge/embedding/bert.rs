//! BERT's encoder, built on RTen's kernels, which choose their CPU instructions at run time.
//!
//! A text's hidden states are stored as one row per token. Every tensor's shape is checked when the model is
//! loaded, so the arithmetic can rely on the shapes.

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;

use half::{bf16, f16};
use memmap2::Mmap;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};
use serde::Deserialize;

type BertResult<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const WORDS: &str = "embeddings.word_embeddings.weight";
const POSITIONS: &str = "embeddings.position_embeddings.weight";
const SEGMENTS: &str = "embeddings.token_type_embeddings.weight";

#[derive(Deserialize)]
struct BertConfig {
    model_type: String,
    hidden_act: String,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    layer_norm_eps: f32,
}

pub struct Bert {
    /// The word embeddings are most of a model. A question needs only a dozen rows, so they stay in the file.
    weights: Weights,
    width: usize,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: Norm,
    widen: Linear,
    narrow: Linear,
    output_norm: Norm,
}

struct Linear {
    /// Packed for the kernel once, rather than for each text.
    weight: PackedBMatrix<f32>,
    inputs: usize,
    bias: Vec<f32>,
}

struct Norm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

/// A memory-mapped safetensors file.
struct Weights {
    file: Mmap,
    header: Metadata,
}

/// A non-empty two-dimensional tensor, as raw bytes in the file.
struct Tensor2d<'a> {
    name: &'a str,
    rows: usize,
    columns: usize,
    dtype: Dtype,
    bytes: &'a [u8],
}

impl Bert {
    pub fn read(config: &[u8], weights: &Path) -> BertResult<Self> {
        let config: BertConfig = serde_json::from_slice(config)?;
        let kind = &*config.model_type;
        let activation = &*config.hidden_act;
        if (kind, activation) != ("bert", "gelu") {
            return Err(format!("it is {kind} with {activation}, not bert with gelu").into());
        }
        let weights = Weights::open(weights)?;
        let width = weights.table(WORDS)?.columns;
        let heads = config.num_attention_heads;
        if !width.is_multiple_of(heads) {
            return Err(format!("{heads} heads cannot share a width of {width}").into());
        }
        let linear = |name: &str, inputs, outputs| Linear::read(&weights, name, inputs, outputs);
        let norm = |name: &str| -> BertResult<_> {
            let part =
                |part| weights.whole(&format!("{name}.{part}"), &[width]).map(Cow::into_owned);
            Ok(Norm {
                weight: part("weight")?,
                bias: part("bias")?,
                epsilon: config.layer_norm_eps,
            })
        };
        let layer = |number| {
            let part = |name: &str| format!("encoder.layer.{number}.{name}");
            let wide = weights.table(&part("intermediate.dense.weight"))?.rows;
            Ok(Layer {
                heads,
                query: linear(&part("attention.self.query"), width, width)?,
                key: linear(&part("attention.self.key"), width, width)?,
                value: linear(&part("attention.self.value"), width, width)?,
                attended: linear(&part("attention.output.dense"), width, width)?,
                attended_norm: norm(&part("attention.output.LayerNorm"))?,
                widen: linear(&part("intermediate.dense"), width, wide)?,
                narrow: linear(&part("output.dense"), wide, width)?,
                output_norm: norm(&part("output.LayerNorm"))?,
            })
        };
        for name in [POSITIONS, SEGMENTS] {
            if weights.table(name)?.columns != width {
                return Err(format!("{name} is not as wide as {WORDS}").into());
            }
        }
        Ok(Self {
            norm: norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<BertResult<_>>()?,
            width,
            weights,
        })
    }

    /// The mean of the last layer's states for the first `pooled` tokens.
    pub fn mean_of(&self, tokens: &[u32], pooled: usize) -> BertResult<Vec<f32>> {
        let mut mean = vec![0.0; self.width];
        if tokens.is_empty() {
            return Ok(mean);
        }
        let mut states = self.placed(tokens)?;
        self.norm.apply(&mut states);
        for layer in &self.layers {
            layer.apply(&mut states)?;
        }
        states.chunks(self.width).take(pooled).for_each(|state| add(&mut mean, state));
        Ok(mean.into_iter().map(|sum| sum / tokens.len().min(pooled) as f32).collect())
    }

    /// The input embeddings: for each token, the sum of its word, position and segment embeddings.
    fn placed(&self, tokens: &[u32]) -> BertResult<Vec<f32>> {
        let words = self.weights.table(WORDS)?;
        let positions = self.weights.table(POSITIONS)?;
        let first_segment = self.weights.table(SEGMENTS)?.row(0)?;
        let mut states = Vec::with_capacity(tokens.len() * self.width);
        for (position, &token) in tokens.iter().enumerate() {
            if token as usize >= words.rows {
                return Err("its tokenizer is another model's".into());
            }
            let mut state = words.row(token as usize)?.into_owned();
            add(&mut state, &positions.row(position)?);
            add(&mut state, &first_segment);
            states.append(&mut state);
        }
        Ok(states)
    }
}

impl Layer {
    fn apply(&self, states: &mut [f32]) -> BertResult<()> {
        add(states, &self.attended.of(&self.gathered(states)?)?);
        self.attended_norm.apply(states);
        let mut wide = self.widen.of(states)?;
        Gelu {}.map_mut(&mut wide);
        add(states, &self.narrow.of(&wide)?);
        self.output_norm.apply(states);
        Ok(())
    }

    /// Multi-head self-attention. Each head works on its own share of the columns.
    fn gathered(&self, states: &[f32]) -> BertResult<Vec<f32>> {
        let width = self.query.inputs;
        let length = states.len() / width;
        let share = width / self.heads;
        let query = self.query.of(states)?;
        let key = self.key.of(states)?;
        let value = self.value.of(states)?;
        let mut attention = vec![0.0; length * length];
        let mut by_head = vec![0.0; length * share];
        let mut gathered = vec![0.0; states.len()];
        for start in (0..width).step_by(share) {
            let [query, key, value] = [&query, &key, &value].map(|all| {
                Matrix::from_slice_with_strides([length, share], &all[start..], [width, 1])
            });
            multiply(query?, key?.transposed(), (share as f32).sqrt().recip(), &mut attention)?;
            for row in attention.chunks_mut(length) {
                Softmax::new_mut(row).dispatch();
            }
            multiply(Matrix::from_data([length, length], &*attention), value?, 1.0, &mut by_head)?;
            for (row, part) in gathered.chunks_mut(width).zip(by_head.chunks(share)) {
                row[start..start + share].copy_from_slice(part);
            }
        }
        Ok(gathered)
    }
}

impl Linear {
    fn read(weights: &Weights, name: &str, inputs: usize, outputs: usize) -> BertResult<Self> {
        let weight = weights.whole(&format!("{name}.weight"), &[outputs, inputs])?;
        let weight = Matrix::from_data([outputs, inputs], &*weight);
        Ok(Self {
            weight: GemmExecutor::<f32>::new().prepack_b(weight.transposed()),
            inputs,
            bias: weights.whole(&format!("{name}.bias"), &[outputs])?.into_owned(),
        })
    }

    fn of(&self, states: &[f32]) -> BertResult<Vec<f32>> {
        let length = states.len() / self.inputs;
        let mut output = self.bias.repeat(length);
        GemmExecutor::<f32>::new().gemm(
            &mut output,
            GemmInputA::Unpacked(Matrix::from_data([length, self.inputs], states)),
            GemmInputB::Packed(&self.weight),
            GemmOptions { beta: 1.0, ..Default::default() },
        )?;
        Ok(output)
    }
}

impl Norm {
    fn apply(&self, states: &mut [f32]) {
        let width = self.weight.len();
        for state in states.chunks_mut(width) {
            let mean = Sum::new(state).dispatch() / width as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.weight),
                element_bias: Some(&self.bias),
                bias: 0.0,
            };
            Normalize::new_mut(state, options).dispatch();
        }
    }
}

fn multiply(left: Matrix, right: Matrix, scale: f32, product: &mut [f32]) -> BertResult<()> {
    let left = GemmInputA::Unpacked(left);
    let right = GemmInputB::Unpacked(right);
    let options = GemmOptions { alpha: scale, ..Default::default() };
    Ok(GemmExecutor::<f32>::new().gemm(product, left, right, options)?)
}

fn add(sums: &mut [f32], values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
}

impl<'a> Tensor2d<'a> {
    fn row(&self, number: usize) -> BertResult<Cow<'a, [f32]>> {
        let row = self.bytes.chunks(self.bytes.len() / self.rows).nth(number);
        numbers(self.dtype, row.ok_or_else(|| format!("{} is too short", self.name))?)
    }
}

impl Weights {
    fn open(path: &Path) -> BertResult<Self> {
        // SAFETY: `install` replaces the folder, and never writes to a file that is in place.
        #[expect(unsafe_code)]
        let file = unsafe { Mmap::map(&File::open(path)?)? };
        Ok(Self { header: SafeTensors::read_metadata(&file)?.1, file })
    }

    fn get(&self, name: &str) -> BertResult<(&[usize], Dtype, &[u8])> {
        let tensor = self.header.info(name).ok_or_else(|| format!("it has no {name}"))?;
        // `read_metadata` has checked that the tensors fill the rest of the file.
        let data = &self.file[self.file.len() - self.header.data_len()..];
        Ok((&tensor.shape, tensor.dtype, &data[tensor.data_offsets.0..tensor.data_offsets.1]))
    }

    fn whole(&self, name: &str, wanted: &[usize]) -> BertResult<Cow<'_, [f32]>> {
        let (shape, dtype, bytes) = self.get(name)?;
        if shape != wanted {
            return Err(format!("{name} has the shape {shape:?}, not {wanted:?}").into());
        }
        numbers(dtype, bytes)
    }

    fn table<'a>(&'a self, name: &'a str) -> BertResult<Tensor2d<'a>> {
        let (&[rows @ (1..), columns @ (1..)], dtype, bytes) = self.get(name)? else {
            return Err(format!("{name} is not a table").into());
        };
        Ok(Tensor2d { name, rows, columns, dtype, bytes })
    }
}

/// Reads bytes as `f32`, without copying if possible. Nearly all files align their numbers, but none has to.
fn numbers(dtype: Dtype, bytes: &[u8]) -> BertResult<Cow<'_, [f32]>> {
    fn each<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Cow<'_, [f32]> {
        bytes.as_chunks().0.iter().map(|bytes| number(*bytes)).collect()
    }
    Ok(match (dtype, bytemuck::try_cast_slice(bytes)) {
        (Dtype::F32, Ok(aligned)) if cfg!(target_endian = "little") => Cow::Borrowed(aligned),
        (Dtype::F32, _) => each(bytes, f32::from_le_bytes),
        (Dtype::F16, _) => each(bytes, |bytes| f16::from_le_bytes(bytes).to_f32()),
        (Dtype::BF16, _) => each(bytes, |bytes| bf16::from_le_bytes(bytes).to_f32()),
        _ => return Err(format!("its weights are {dtype}, not F32, F16 or BF16").into()),
    })
}

#[cfg(test)]
mod tests {
    use safetensors::tensor::TensorView;
    use serde_json::json;

    use super::*;

    type Shapes = Vec<(String, Vec<usize>)>;

    /// The shapes of a tiny model: one layer of width four, three words and three positions.
    fn shapes() -> Shapes {
        let tables = [(WORDS, 3), (POSITIONS, 3), (SEGMENTS, 1)];
        let mut shapes = tables.map(|(name, rows)| (name.to_owned(), vec![rows, 4])).to_vec();
        for (name, shape) in [
            ("embeddings.LayerNorm", &[4][..]),
            ("encoder.layer.0.attention.self.query", &[4, 4]),
            ("encoder.layer.0.attention.self.key", &[4, 4]),
            ("encoder.layer.0.attention.self.value", &[4, 4]),
            ("encoder.layer.0.attention.output.dense", &[4, 4]),
            ("encoder.layer.0.attention.output.LayerNorm", &[4]),
            ("encoder.layer.0.intermediate.dense", &[6, 4]),
            ("encoder.layer.0.output.dense", &[4, 6]),
            ("encoder.layer.0.output.LayerNorm", &[4]),
        ] {
            shapes.push((format!("{name}.weight"), shape.to_vec()));
            shapes.push((format!("{name}.bias"), vec![shape[0]]));
        }
        shapes
    }

    /// The weights are multiples of 0.25, which every float type holds exactly.
    fn mean(shapes: &Shapes, dtype: Dtype, heads: usize, tokens: &[u32]) -> BertResult<Vec<f32>> {
        let encode = |number: f32| match dtype {
            Dtype::F16 => f16::from_f32(number).to_le_bytes().to_vec(),
            Dtype::BF16 => bf16::from_f32(number).to_le_bytes().to_vec(),
            _ => number.to_le_bytes().to_vec(),
        };
        let bytes: Vec<u8> = (0..99).flat_map(|at| encode((at % 7) as f32 / 4.0 - 0.5)).collect();
        let tensors = shapes.iter().map(|(name, shape)| {
            let length = shape.iter().product::<usize>() * dtype.bitsize() / 8;
            (name, TensorView::new(dtype, shape.clone(), &bytes[..length]).unwrap())
        });
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("model");
        std::fs::write(&path, safetensors::serialize(tensors, None)?)?;
        let config = json!({"model_type": "bert", "hidden_act": "gelu", "num_hidden_layers": 1,
            "num_attention_heads": heads, "layer_norm_eps": 1e-12});
        Bert::read(config.to_string().as_bytes(), &path)?.mean_of(tokens, tokens.len())
    }

    #[test]
    fn half_precision_gives_the_same_mean() {
        for tokens in [&[][..], &[1], &[2, 0, 1]] {
            let [full, half, brain] = [Dtype::F32, Dtype::F16, Dtype::BF16]
                .map(|dtype| mean(&shapes(), dtype, 2, tokens).unwrap());
            assert_eq!([&half, &brain], [&full; 2]);
        }
    }

    #[test]
    fn numbers_need_not_be_aligned() {
        for offset in 0..4 {
            let bytes = [&[0; 4][..offset], &1.5_f32.to_le_bytes()].concat();
            assert_eq!(*numbers(Dtype::F32, &bytes[offset..]).unwrap(), [1.5]);
        }
    }

    #[test]
    fn a_malformed_model_is_an_error() {
        for at in 0..shapes().len() {
            for shape in [vec![], vec![0], vec![5], vec![0, 4], vec![4, 0], vec![4, 5]] {
                let mut shapes = shapes();
                shapes[at].1 = shape;
                assert!(mean(&shapes, Dtype::F32, 2, &[0, 1]).is_err(), "{:?}", shapes[at]);
            }
        }
        for (dtype, heads, tokens, complaint) in [
            (Dtype::I32, 2, &[0][..], "its weights are I32"),
            (Dtype::F32, 0, &[0], "0 heads"),
            (Dtype::F32, 3, &[0], "3 heads"),
            (Dtype::F32, 2, &[3], "another model's"),
            (Dtype::F32, 2, &[0; 4], "too short"),
        ] {
            let error = mean(&shapes(), dtype, heads, tokens).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
    }
}

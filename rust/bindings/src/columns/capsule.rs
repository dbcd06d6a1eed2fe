//! Takes over a column's buffers through the Arrow C interface, without a copy.
#![allow(unsafe_code)]

use std::ffi::CStr;

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_data::ArrayData;
use arrow_schema::ArrowError;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

/// The chunks of an object that exports an Arrow stream or array. They keep its buffers alive.
pub fn chunks(column: &Bound<PyAny>) -> PyResult<Vec<ArrayData>> {
    let chunks = if let Some(export) = column.getattr_opt("__arrow_c_stream__")? {
        let capsule = export.call0()?.cast_into()?;
        let stream = content(&capsule, c"arrow_array_stream")?;
        // SAFETY: a capsule of this name holds a stream, which its consumer may move out.
        let reader = unsafe { ArrayStreamReader::from_raw(stream) };
        reader.and_then(|reader| reader.map(|chunk| Ok(chunk?.to_data())).collect())
    } else {
        let capsules: (Bound<PyCapsule>, Bound<PyCapsule>) =
            column.call_method0("__arrow_c_array__")?.extract()?;
        let schema = content::<FFI_ArrowSchema>(&capsules.0, c"arrow_schema")?;
        let array = content(&capsules.1, c"arrow_array")?;
        // SAFETY: capsules of these names hold an array, which its consumer may move out, and the
        // schema that describes it. Both capsules outlive the call.
        unsafe { from_ffi(FFI_ArrowArray::from_raw(array), &*schema) }.map(|chunk| vec![chunk])
    };
    chunks.map_err(|error: ArrowError| {
        PyValueError::new_err(format!("the Arrow column cannot be read: {error}"))
    })
}

fn content<T>(capsule: &Bound<PyCapsule>, name: &CStr) -> PyResult<*mut T> {
    Ok(capsule.pointer_checked(Some(name))?.cast().as_ptr())
}

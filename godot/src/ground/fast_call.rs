//! `SceneGround.ground_y` and `ground_y_below`, registered directly with Godot.
//!
//! The wrapper that `#[func]` generates costs several times the query itself.

use std::cmp::Ordering;
use std::ffi::c_void;
use std::panic::catch_unwind;
use std::ptr::{from_mut, from_ref, null_mut};
use std::sync::OnceLock;

use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use godot::sys::{self, interface_fn};

use groundwork_core::DVec3;
use groundwork_core::ground::{Answer, Reader};

use super::node::SceneGround;
use super::readers;
use crate::convert::{Mirror, variant_or_nil};

/// The engine's functions, looked up once.
struct Variants {
    type_of: unsafe extern "C" fn(sys::GDExtensionConstVariantPtr) -> sys::GDExtensionVariantType,
    to_float:
        unsafe extern "C" fn(sys::GDExtensionUninitializedTypePtr, sys::GDExtensionVariantPtr),
    to_vector:
        unsafe extern "C" fn(sys::GDExtensionUninitializedTypePtr, sys::GDExtensionVariantPtr),
    from_float:
        unsafe extern "C" fn(sys::GDExtensionUninitializedVariantPtr, sys::GDExtensionTypePtr),
}

static VARIANTS: OnceLock<Variants> = OnceLock::new();

const NIL: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_NIL;
const FLOAT: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_FLOAT;
const VECTOR: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_VECTOR3;

/// The address by which Godot will name `node` in these calls.
pub fn binding_of(node: &Gd<SceneGround>) -> usize {
    // SAFETY: the node is alive, and with no callbacks the call only looks up its binding.
    unsafe {
        interface_fn!(object_get_instance_binding)(
            node.obj_sys(),
            sys::get_library().cast(),
            std::ptr::null(),
        )
        .addr()
    }
}

pub fn register_fast_calls() {
    // SAFETY: the interface is initialised.
    VARIANTS.get_or_init(|| unsafe {
        let to_type = |kind| interface_fn!(get_variant_to_type_constructor)(kind);
        Variants {
            type_of: interface_fn!(variant_get_type),
            to_float: to_type(FLOAT).expect("float is a Variant type"),
            to_vector: to_type(VECTOR).expect("Vector3 is a Variant type"),
            from_float: interface_fn!(get_variant_from_type_constructor)(FLOAT)
                .expect("float is a Variant type"),
        }
    });
    register::<[f64; 2]>();
    register::<DVec3>();
}

/// The arguments of one method.
trait Query: Copy + std::panic::RefUnwindSafe {
    const METHOD: &str;
    const ARGUMENTS: &[&str];
    /// The type of every argument.
    const TYPE: sys::GDExtensionVariantType;

    fn cached(self, reader: &Reader) -> Option<Answer>;
    fn uncached(self, node: InstanceId) -> Option<f64>;

    /// # Safety
    /// `arguments` holds a pointer to each argument's value.
    unsafe fn from_values(arguments: *const sys::GDExtensionConstTypePtr) -> Self;

    /// The error is the index of an argument that has the wrong type.
    ///
    /// # Safety
    /// `arguments` holds a Variant for each argument.
    unsafe fn from_variants(
        arguments: *const sys::GDExtensionConstVariantPtr,
        variants: &Variants,
    ) -> Result<Self, i32>;
}

impl Query for [f64; 2] {
    const METHOD: &str = "ground_y";
    const ARGUMENTS: &[&str] = &["x", "z"];
    const TYPE: sys::GDExtensionVariantType = FLOAT;

    #[inline(always)]
    fn cached(self, reader: &Reader) -> Option<Answer> {
        reader.cached_y(self[0], self[1])
    }

    fn uncached(self, node: InstanceId) -> Option<f64> {
        SceneGround::uncached_y(node, self[0], self[1])
    }

    #[inline(always)]
    unsafe fn from_values(arguments: *const sys::GDExtensionConstTypePtr) -> Self {
        // SAFETY: by this function's contract.
        [0, 1].map(|index| unsafe { *(*arguments.add(index)).cast::<f64>() })
    }

    #[inline(always)]
    unsafe fn from_variants(
        arguments: *const sys::GDExtensionConstVariantPtr,
        variants: &Variants,
    ) -> Result<Self, i32> {
        let mut point = [0.0f64; 2];
        for (index, coordinate) in point.iter_mut().enumerate() {
            // SAFETY: there are two arguments, and each is read as the type that it was just seen to be.
            unsafe {
                let argument = *arguments.add(index);
                match (variants.type_of)(argument) {
                    FLOAT => (variants.to_float)(from_mut(coordinate).cast(), argument.cast_mut()),
                    sys::GDEXTENSION_VARIANT_TYPE_INT => {
                        *coordinate = (*argument.cast::<Variant>()).to::<i64>() as f64
                    }
                    _ => return Err(index as i32),
                }
            }
        }
        Ok(point)
    }
}

impl Query for DVec3 {
    const METHOD: &str = "ground_y_below";
    const ARGUMENTS: &[&str] = &["position"];
    const TYPE: sys::GDExtensionVariantType = VECTOR;

    #[inline(always)]
    fn cached(self, reader: &Reader) -> Option<Answer> {
        reader.cached_y_below(self)
    }

    fn uncached(self, node: InstanceId) -> Option<f64> {
        SceneGround::uncached_y_below(node, self)
    }

    #[inline(always)]
    unsafe fn from_values(arguments: *const sys::GDExtensionConstTypePtr) -> Self {
        // SAFETY: by this function's contract; `Vector3` has the engine's layout.
        Self::from_mirror(unsafe { &*(*arguments).cast::<Vector3>() })
    }

    #[inline(always)]
    unsafe fn from_variants(
        arguments: *const sys::GDExtensionConstVariantPtr,
        variants: &Variants,
    ) -> Result<Self, i32> {
        let mut position = Vector3::ZERO;
        // SAFETY: there is one argument, and it is read as the type that it was just seen to be.
        unsafe {
            match (variants.type_of)(*arguments) {
                VECTOR => {
                    (variants.to_vector)(from_mut(&mut position).cast(), (*arguments).cast_mut())
                }
                sys::GDEXTENSION_VARIANT_TYPE_VECTOR3I => {
                    position = (*(*arguments).cast::<Variant>()).to::<Vector3i>().to_vector3()
                }
                _ => return Err(0),
            }
        }
        Ok(Self::from_mirror(&position))
    }
}

fn register<Q: Query>() {
    let class = StringName::from("SceneGround");
    let method = StringName::from(Q::METHOD);
    let no_name = StringName::default();
    let no_hint = GString::new();
    let names = Vec::from_iter(Q::ARGUMENTS.iter().map(|&name| StringName::from(name)));
    let property =
        |type_, name: &StringName, usage: PropertyUsageFlags| sys::GDExtensionPropertyInfo {
            type_,
            name: name.string_sys().cast_mut(),
            class_name: no_name.string_sys().cast_mut(),
            hint: 0,
            hint_string: no_hint.string_sys().cast_mut(),
            usage: usage.ord() as u32,
        };
    let any_value = PropertyUsageFlags::DEFAULT | PropertyUsageFlags::NIL_IS_VARIANT;
    let mut result = property(NIL, &no_name, any_value);
    let mut arguments = Vec::from_iter(
        names.iter().map(|name| property(Q::TYPE, name, PropertyUsageFlags::DEFAULT)),
    );
    let precision = match Q::TYPE {
        FLOAT => sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_REAL_IS_DOUBLE,
        _ => sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
    };
    let mut metadata = vec![precision; names.len()];
    let info = sys::GDExtensionClassMethodInfo {
        name: method.string_sys().cast_mut(),
        method_userdata: null_mut(),
        call_func: Some(untyped_call::<Q>),
        ptrcall_func: Some(typed_call::<Q>),
        method_flags: sys::GDEXTENSION_METHOD_FLAGS_DEFAULT as _,
        has_return_value: 1,
        return_value_info: &raw mut result,
        return_value_metadata: sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
        argument_count: names.len() as u32,
        arguments_info: arguments.as_mut_ptr(),
        arguments_metadata: metadata.as_mut_ptr(),
        default_argument_count: 0,
        default_arguments: null_mut(),
    };
    // SAFETY: the interface is initialised, the class is registered, and Godot copies `info`, all of
    // whose pointers outlive the call.
    unsafe {
        interface_fn!(classdb_register_extension_class_method)(
            sys::get_library(),
            class.string_sys(),
            &raw const info,
        );
    }
}

#[inline(always)]
fn answer(binding: sys::GDExtensionClassInstancePtr, query: impl Query) -> Option<f64> {
    let ask = || match readers::with_binding(binding.addr(), |node, reader| {
        query.cached(reader).ok_or(node)
    })? {
        Ok(cached) => cached.ground(),
        Err(node) => query.uncached(node),
    };
    // The panic hook has already reported the cause.
    catch_unwind(ask).unwrap_or(None)
}

/// # Safety
/// `arguments` holds `count` Variants, `result` is a nil Variant, and `error` can be written.
unsafe extern "C" fn untyped_call<Q: Query>(
    _: *mut c_void,
    binding: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    let Some(variants) = VARIANTS.get() else { return };
    // SAFETY: by this function's contract.
    let refuse = |kind, argument, expected| unsafe {
        *error = sys::GDExtensionCallError { error: kind, argument, expected };
    };
    let wanted = Q::ARGUMENTS.len() as i32;
    match count.cmp(&wanted.into()) {
        Ordering::Less => return refuse(sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, wanted),
        Ordering::Greater => {
            return refuse(sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, wanted);
        }
        Ordering::Equal => {}
    }
    // SAFETY: there are as many arguments as the method takes.
    let query = match unsafe { Q::from_variants(arguments, variants) } {
        Ok(query) => query,
        Err(index) => {
            return refuse(sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, index, Q::TYPE as _);
        }
    };
    if let Some(y) = answer(binding, query) {
        // SAFETY: a nil Variant owns nothing, so it can be constructed over.
        unsafe { (variants.from_float)(result.cast(), from_ref(&y).cast_mut().cast()) }
    }
}

/// # Safety
/// `arguments` holds a pointer to each argument's value, and `result` is an initialised Variant.
unsafe extern "C" fn typed_call<Q: Query>(
    _: *mut c_void,
    binding: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: by this function's contract; `Variant` has the engine's layout, and a nil one owns
    // nothing, so it can be constructed over.
    unsafe {
        match (answer(binding, Q::from_values(arguments)), VARIANTS.get()) {
            (Some(y), Some(variants)) if (variants.type_of)(result.cast()) == NIL => {
                (variants.from_float)(result.cast(), from_ref(&y).cast_mut().cast());
            }
            (y, _) => *result.cast::<Variant>() = variant_or_nil(y),
        }
    }
}

//! `SceneGround.ground_y`, registered directly with Godot.
//!
//! The wrapper that `#[func]` generates costs several times the query itself.

use std::ffi::c_void;
use std::panic::catch_unwind;
use std::ptr::{from_mut, from_ref, null_mut};
use std::sync::OnceLock;

use godot::obj::EngineBitfield;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use godot::sys::{self, interface_fn};

use super::node::SceneGround;
use super::readers;
use crate::convert::variant_or_nil;

/// The engine's functions, looked up once.
struct Variants {
    type_of: unsafe extern "C" fn(sys::GDExtensionConstVariantPtr) -> sys::GDExtensionVariantType,
    to_float:
        unsafe extern "C" fn(sys::GDExtensionUninitializedTypePtr, sys::GDExtensionVariantPtr),
    from_float:
        unsafe extern "C" fn(sys::GDExtensionUninitializedVariantPtr, sys::GDExtensionTypePtr),
}

static VARIANTS: OnceLock<Variants> = OnceLock::new();

const NIL: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_NIL;
const FLOAT: sys::GDExtensionVariantType = sys::GDEXTENSION_VARIANT_TYPE_FLOAT;

/// The address by which Godot will name `node` in calls to `ground_y`.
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

pub fn register_ground_y() {
    let (class, method) = (StringName::from("SceneGround"), StringName::from("ground_y"));
    let (no_name, no_hint) = (StringName::default(), GString::new());
    let names = ["x", "z"].map(StringName::from);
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
    let mut arguments =
        names.each_ref().map(|name| property(FLOAT, name, PropertyUsageFlags::DEFAULT));
    let mut metadata = [sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_REAL_IS_DOUBLE; 2];
    let info = sys::GDExtensionClassMethodInfo {
        name: method.string_sys().cast_mut(),
        method_userdata: null_mut(),
        call_func: Some(untyped_call),
        ptrcall_func: Some(typed_call),
        method_flags: sys::GDEXTENSION_METHOD_FLAGS_DEFAULT as _,
        has_return_value: 1,
        return_value_info: &raw mut result,
        return_value_metadata: sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
        argument_count: 2,
        arguments_info: arguments.as_mut_ptr(),
        arguments_metadata: metadata.as_mut_ptr(),
        default_argument_count: 0,
        default_arguments: null_mut(),
    };
    // SAFETY: the interface is initialised, the class is registered, and Godot copies `info`, all of
    // whose pointers outlive the call.
    unsafe {
        VARIANTS.get_or_init(|| Variants {
            type_of: interface_fn!(variant_get_type),
            to_float: interface_fn!(get_variant_to_type_constructor)(FLOAT)
                .expect("float is a Variant type"),
            from_float: interface_fn!(get_variant_from_type_constructor)(FLOAT)
                .expect("float is a Variant type"),
        });
        interface_fn!(classdb_register_extension_class_method)(
            sys::get_library(),
            class.string_sys(),
            &raw const info,
        );
    }
}

#[inline(always)]
fn ground_y(binding: sys::GDExtensionClassInstancePtr, x: f64, z: f64) -> Option<f64> {
    let query = || match readers::with_binding(binding.addr(), |node, reader| {
        reader.cached_y(x, z).ok_or(node)
    })? {
        Ok(cached) => cached.ground(),
        Err(node) => SceneGround::uncached_y(node, x, z),
    };
    // The panic hook has already reported the cause.
    catch_unwind(query).unwrap_or(None)
}

/// # Safety
/// `arguments` holds `count` Variants, `result` is a nil Variant, and `error` can be written.
unsafe extern "C" fn untyped_call(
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
    match count {
        ..2 => return refuse(sys::GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, 2),
        3.. => return refuse(sys::GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, 2),
        2 => {}
    }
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
                _ => {
                    return refuse(
                        sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT,
                        index as i32,
                        FLOAT as _,
                    );
                }
            }
        }
    }
    if let Some(y) = ground_y(binding, point[0], point[1]) {
        // SAFETY: a nil Variant owns nothing, so it can be constructed over.
        unsafe { (variants.from_float)(result.cast(), from_ref(&y).cast_mut().cast()) }
    }
}

/// # Safety
/// `arguments` holds two pointers to `f64`, and `result` is an initialised Variant.
unsafe extern "C" fn typed_call(
    _: *mut c_void,
    binding: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: by this function's contract; `Variant` has the engine's layout, and a nil one owns
    // nothing, so it can be constructed over.
    unsafe {
        let [x, z] = [0, 1].map(|index| *(*arguments.add(index)).cast::<f64>());
        match (ground_y(binding, x, z), VARIANTS.get()) {
            (Some(y), Some(variants)) if (variants.type_of)(result.cast()) == NIL => {
                (variants.from_float)(result.cast(), from_ref(&y).cast_mut().cast());
            }
            (y, _) => *result.cast::<Variant>() = variant_or_nil(y),
        }
    }
}

//! Declares a view and both its conversions from one list of fields.

use indexmap::IndexMap;

/// A type of release 0.1 that stands for one which the generator uses.
pub(super) trait View {
    type Real;

    fn of(real: &Self::Real) -> Self;

    fn real(&self) -> Self::Real;
}

/// Declares the struct `Name for Real { fields }`.
///
/// A field is cloned, unless it is marked `as view`. The real struct's further fields get their
/// values in a block `and { field: expression, }`, where each listed field is a variable that is
/// already converted, or from a closing `..base`. Or `then function` gets the real struct at last,
/// and returns it with what the view could not hold.
macro_rules! view {
    (
        $(#[$meta:meta])*
        $name:ident for $real:path {
            $($(#[$field_meta:meta])* $field:ident: $ty:ty $(as $view:ident)?,)*
        }
        $(and { $($further:ident: $value:expr,)* })?
        $(then $finish:ident)?
        $(..$base:expr)?
    ) => {
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $ty,)*
        }

        impl $crate::compat::View for $name {
            type Real = $real;

            fn of(real: &Self::Real) -> Self {
                Self { $($field: view!(@convert of, &real.$field $(, $view)?),)* }
            }

            #[allow(clippy::needless_update, reason = "the real struct may have no further field")]
            #[allow(clippy::let_and_return, reason = "there may be no function to finish it")]
            fn real(&self) -> Self::Real {
                $(let $field = view!(@convert real, &self.$field $(, $view)?);)*
                let real = Self::Real { $($($further: $value,)*)? $($field,)* $(..$base)? };
                $(let real = $finish(real);)?
                real
            }
        }
    };
    (@convert $way:ident, $value:expr) => { Clone::clone($value) };
    (@convert $way:ident, $value:expr, view) => { $crate::compat::View::$way($value) };
}

impl<V: View> View for Option<V> {
    type Real = Option<V::Real>;

    fn of(real: &Self::Real) -> Self {
        real.as_ref().map(V::of)
    }

    fn real(&self) -> Self::Real {
        self.as_ref().map(V::real)
    }
}

impl<V: View> View for Vec<V> {
    type Real = Vec<V::Real>;

    fn of(real: &Self::Real) -> Self {
        real.iter().map(V::of).collect()
    }

    fn real(&self) -> Self::Real {
        self.iter().map(V::real).collect()
    }
}

impl<V: View> View for IndexMap<String, V> {
    type Real = IndexMap<String, V::Real>;

    fn of(real: &Self::Real) -> Self {
        real.iter().map(|(key, value)| (key.clone(), V::of(value))).collect()
    }

    fn real(&self) -> Self::Real {
        self.iter().map(|(key, value)| (key.clone(), value.real())).collect()
    }
}

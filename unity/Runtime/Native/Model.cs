using System;
using System.Linq;

namespace Groundwork.Native
{
    /// <summary>What every generator returns. It never changes, and any thread may use it.</summary>
    public sealed unsafe class Model : IDisposable
    {
        private GwModelMesh[] meshes;

        internal Model(ulong id) => Handle = new OwnedHandle(id, Api.gw_model_destroy);

        internal OwnedHandle Handle { get; }

        /// <summary>Reads the static geometry of a glTF or GLB file.</summary>
        public static Model Read(string path)
        {
            Status.CheckVersion();
            using var text = new Utf8Strings(new[] { path });
            ulong id;
            Status.Check(Api.gw_model_read(text.Items[0], &id));
            return new Model(id);
        }

        /// <summary>Copies all of it into managed arrays.</summary>
        public ModelData ToData()
        {
            ModelData data = WithoutMeshes();
            data.Meshes = data.Meshes.Select((_, index) => GetMesh(index)).ToArray();
            data.Arranged = Arrange();
            return data;
        }

        /// <summary>The bytes of a binary glTF file.</summary>
        public byte[] ToGlb() => Handle.List<byte>(Api.gw_model_to_glb);

        /// <summary>Frees it. What it gave lives on.</summary>
        public void Dispose() => Handle.Dispose();

        /// <summary>The model cut into the objects that Unity makes of it.</summary>
        internal Model Arrange() => new(Handle.Get<ulong>((id, to) => Api.gw_model_arrange(id, GwAbilities.None, to)));

        /// <summary>Each mesh is left null, for <see cref="GetMesh"/> to copy when it is needed.</summary>
        internal ModelData WithoutMeshes()
        {
            using OwnedHandle.Lease keepsTheNames = Handle.Borrow();
            meshes = Handle.List<GwModelMesh>(Api.gw_model_meshes);
            GwMaterialSlot[] slots = Handle.List<GwMaterialSlot>(Api.gw_model_material_slots);
            return new ModelData
            {
                Meshes = new ModelMesh[meshes.Length],
                Materials = Handle.List<GwModelMaterial>(Api.gw_model_materials).Select((each, index) => CopyMaterial(each, index, slots[index])).ToArray(),
                Instances = Array.ConvertAll(Handle.List<GwModelInstance>(Api.gw_model_instances), CopyInstance),
                Markers = Array.ConvertAll(Handle.List<GwMarker>(Api.gw_model_markers), CopyMarker),
            };
        }

        private static ModelInstance CopyInstance(GwModelInstance instance) => new()
        {
            Name = OwnedHandle.Text(instance.Name),
            Mesh = (int)instance.Mesh,
            Position = instance.Position,
            Rotation = instance.Rotation,
            Scale = instance.Scale,
            Solid = instance.Solid != 0,
            IsTerrain = instance.IsTerrain != 0,
        };

        private static ModelMarker CopyMarker(GwMarker marker) =>
            new() { Name = OwnedHandle.Text(marker.Name), Position = marker.Position, Yaw = marker.Yaw };

        internal ModelMesh GetMesh(int index)
        {
            float[] Values(GwVertexAttribute attribute) =>
                Handle.List<float>((id, to, capacity, count) => Api.gw_model_vertices(id, (nuint)index, attribute, to, capacity, count));

            return new ModelMesh
            {
                Positions = Values(GwVertexAttribute.Position),
                Normals = Values(GwVertexAttribute.Normal),
                Uvs = Values(GwVertexAttribute.Uv),
                Colours = Values(GwVertexAttribute.Colour),
                Blend = Values(GwVertexAttribute.Blend),
                Indices = Handle.List<int>((id, to, capacity, count) => Api.gw_model_indices(id, (nuint)index, (uint*)to, capacity, count)),
                Material = (int)meshes[index].Material,
                Convex = meshes[index].Convex != 0,
            };
        }

        private ModelMaterial CopyMaterial(GwModelMaterial material, int index, GwMaterialSlot slot) => new()
        {
            Slot = slot,
            Name = OwnedHandle.Text(material.Name),
            Colour = material.Colour,
            FlatColour = material.FlatColour,
            TextureFormat = material.Texture,
            Texture = Handle.List<byte>((id, to, capacity, count) => Api.gw_model_texture(id, (nuint)index, to, capacity, count)),
            Pixels = material.Texture == GwTextureFormat.Webp ? Decode((nuint)index) : null,
        };

        /// <summary>Null if the picture is damaged.</summary>
        private ModelPixels Decode(nuint material)
        {
            GwTextureSize size = Handle.Get<GwTextureSize>((id, to) => Api.gw_model_texture_size(id, material, to));
            var pixels = new ModelPixels { Width = (int)size.Width, Height = (int)size.Height, Rgba = new byte[4 * size.Width * size.Height] };
            using OwnedHandle.Lease lease = Handle.Borrow();
            nuint count;
            fixed (byte* to = pixels.Rgba)
            {
                return Api.gw_model_texture_pixels(lease.Id, material, to, (nuint)pixels.Rgba.Length, &count) == GwStatus.Ok ? pixels : null;
            }
        }
    }
}

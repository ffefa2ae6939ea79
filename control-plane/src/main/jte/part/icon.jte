@param String id
<svg class="icon" aria-hidden="true"><use href="/console/assets/icons.svg#${id}"></use></svg>
